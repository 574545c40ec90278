int plain() { return N; }
