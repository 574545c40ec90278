/* Answers only the questions that cudafix asks of a driver. */
#include <stdlib.h>
#include <string.h>

static int setting(const char *Name, int Default) {
  const char *Value = getenv(Name);
  return Value ? atoi(Value) : Default;
}

int cuInit(unsigned Flags) { return setting("MOCK_INIT_STATUS", 0); }

int cuDriverGetVersion(int *Version) {
  *Version = setting("MOCK_DRIVER_VERSION", 99000);
  return 0;
}

int cuGetErrorName(int Status, const char **Name) {
  *Name = Status == 100 ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_UNKNOWN";
  return 0;
}

int cuDeviceGet(int *Device, int Ordinal) { return *Device = 0; }

int cuDeviceGetName(char *Name, int Length, int Device) {
  strcpy(Name, "Mock GPU");
  return 0;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  enum { Major = 75, Minor = 76 };
  *Value = Attribute == Major   ? 8
           : Attribute == Minor ? 6
                                : setting("MOCK_MANAGED", 1);
  return 0;
}
