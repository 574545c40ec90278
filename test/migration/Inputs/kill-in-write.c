/* Preloaded, it kills a process halfway through its write to a file with
   several names. */
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int File, const void *Bytes, size_t Count) {
  struct stat Status;
  if (fstat(File, &Status) != 0 || !S_ISREG(Status.st_mode) ||
      Status.st_nlink < 2)
    return syscall(SYS_write, File, Bytes, Count);
  syscall(SYS_write, File, Bytes, Count / 2);
  return raise(SIGKILL);
}
