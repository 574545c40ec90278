/* Preloaded, it kills a process halfway through its write to a file with
   several names. It aborts instead unless a file and a folder, the undo record
   and its place, were flushed before. */
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int FlushedFile, FlushedFolder;

int fsync(int File) {
  struct stat Status;
  if (fstat(File, &Status) == 0)
    *(S_ISDIR(Status.st_mode) ? &FlushedFolder : &FlushedFile) = 1;
  return (int)syscall(SYS_fsync, File);
}

ssize_t write(int File, const void *Bytes, size_t Count) {
  struct stat Status;
  if (fstat(File, &Status) != 0 || !S_ISREG(Status.st_mode) ||
      Status.st_nlink < 2)
    return syscall(SYS_write, File, Bytes, Count);
  syscall(SYS_write, File, Bytes, Count / 2);
  return raise(FlushedFile && FlushedFolder ? SIGKILL : SIGABRT);
}
