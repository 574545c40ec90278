// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Each of these calls regrows the buffer, though the engine does not follow it.
struct Job { float *d; int n; };
static Job *current;
static void regrow(float **d) { cudaMalloc(d, 4096 * sizeof(float)); }
static void throughHelper(Job &job) { regrow(&job.d); }
#define UNFOLLOWED(work) if (left) goto inside; while (left < 9) { ++left; inside: work; }
static void byMember(Job *job, int left) { UNFOLLOWED(throughHelper(*job)) }
static void byCopy(Job *job, int left) { Job *same = job; UNFOLLOWED(regrow(&same->d)) }
static void byCapture(Job *job, int left) { UNFOLLOWED([&] { regrow(&job->d); }()) }
static void byGlobal(int left) { UNFOLLOWED(regrow(&current->d)) }
__global__ void k(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
static Job small() { Job job{nullptr, 16}; cudaMalloc(&job.d, 16 * sizeof(float)); return job; }
int main(int c, char **) {
  Job one = small(), two = small(), three = small();
  current = new Job(small());
  byMember(&one, c);
  k<<<16, 256>>>(one.d);
  byCopy(&two, c);
  k<<<16, 256>>>(two.d);
  byCapture(&three, c);
  k<<<16, 256>>>(three.d);
  byGlobal(c);
  k<<<16, 256>>>(current->d);
}
