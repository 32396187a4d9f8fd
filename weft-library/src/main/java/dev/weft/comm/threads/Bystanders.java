package dev.weft.comm.threads;

import dev.weft.comm.engine.Rank;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ForkJoinWorkerThread;

/// The program's own threads, any of which may hold a communicator and be about to use it.
///
/// A thread is ruled out if it is Flight Recorder's, an idle cleaner or an idle member of a pool,
/// or if it was there before the job and is a daemon that runs no pooled task, or only waits for
/// another thread to end.
final class Bystanders {
  private final long firstThreadId = new Thread(() -> {}).threadId();
  private volatile boolean ranksMadeThreads;

  /// Virtual threads cannot be listed, but making any thread passes through here.
  @SuppressWarnings("ThreadLocalUsage") // One for each job, and it dies with the job's threads.
  private final InheritableThreadLocal<Boolean> lineage =
      new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parent) {
          ranksMadeThreads |= !makerIsLibrary();
          return parent;
        }
      };

  void watchChildren() {
    lineage.set(true);
  }

  /// Names a thread that may yet act, apart from those that sleep in the library.
  Optional<String> anyThatMayAct(Set<Thread> asleep) {
    for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
      Thread thread = entry.getKey();
      if (thread.getName().equals("VirtualThread-unblocker") && ranksMadeThreads) {
        return Optional.of("a virtual thread");
      }
      boolean known =
          asleep.contains(thread) || Rank.isOwned(thread) || thread == Thread.currentThread();
      if (!known && mayAct(thread, entry.getValue())) {
        return Optional.of("thread \"" + thread.getName() + "\"");
      }
    }
    return Optional.empty();
  }

  private boolean mayAct(Thread thread, StackTraceElement[] stack) {
    if (stack.length == 0 || idle(thread, stack) || thread.getName().startsWith("JFR ")) {
      return false;
    }
    if (thread.threadId() > firstThreadId
        || thread instanceof ForkJoinWorkerThread
        || in(stack, "DelayScheduler", "loop")) {
      return true;
    }
    if (in(stack, "FutureTask", "get")
        || in(stack, "Thread", "join")
        || in(stack, "ThreadJob", "supervise")) {
      return false;
    }
    return !thread.isDaemon()
        || (in(stack, "ThreadPoolExecutor", "runWorker")
            && !in(stack, "ThreadPoolExecutor", "getTask")
            && !in(stack, "ProcessHandleImpl", "waitForProcessExit0"));
  }

  private static boolean idle(Thread thread, StackTraceElement[] stack) {
    boolean scheduler =
        in(stack, "ScheduledThreadPoolExecutor$DelayedWorkQueue", "take")
            || in(stack, "DelayScheduler", "loop")
            || in(stack, "TimerThread", "mainLoop");
    if (scheduler) {
      // With nothing scheduled, it waits with no time limit.
      return thread.getState() == Thread.State.WAITING
          && Arrays.stream(stack).allMatch(frame -> "java.base".equals(frame.getModuleName()));
    }
    return in(stack, "ThreadPoolExecutor", "getTask")
        || in(stack, "ForkJoinPool", "awaitWork")
        || (in(stack, "CleanerImpl", "run") && in(stack, "ReferenceQueue", "remove"));
  }

  private static boolean makerIsLibrary() {
    return in(new Throwable().getStackTrace(), "Rank", "newThread");
  }

  private static boolean in(StackTraceElement[] stack, String type, String method) {
    return Arrays.stream(stack)
        .anyMatch(frame ->
            frame.getMethodName().equals(method) && frame.getClassName().endsWith("." + type));
  }
}
