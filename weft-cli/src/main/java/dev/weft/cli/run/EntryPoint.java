package dev.weft.cli.run;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// A program's `main` method, found and called by the rules of the `java` launcher (JLS §12.1.4).
record EntryPoint(Class<?> type, Method main) {

  /// The `main` of the first of `classNames` that has one.
  static EntryPoint of(ClassLoader loader, List<String> classNames) throws ClassNotFoundException {
    for (String name : classNames) {
      Class<?> type = load(loader, name);
      Optional<Method> main = find(type, String[].class).or(() -> find(type));
      if (main.isPresent()) {
        return new EntryPoint(type, main.get());
      }
    }
    throw new IllegalArgumentException("no main method in " + String.join(" or ", classNames));
  }

  /// Calls `main` and waits for the threads that it leaves running.
  ///
  /// @throws InvocationTargetException around what the program threw
  void run(String[] arguments) throws ReflectiveOperationException, InterruptedException {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Thread.currentThread().setContextClassLoader(type.getClassLoader());
    try {
      main.setAccessible(true);
      Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate();
      main.invoke(receiver, main.getParameterCount() == 0 ? null : new Object[] {arguments});
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      Throwable thrown =
          e instanceof InvocationTargetException call ? call.getTargetException() : e;
      hideOwnFrames(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
      throw new InvocationTargetException(thrown);
    }
    for (var left = userThreads(earlier); !left.isEmpty(); left = userThreads(earlier)) {
      left.getFirst().join();
    }
  }

  private static List<Thread> userThreads(Set<Thread> except) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.isDaemon() && !except.contains(thread))
        .toList();
  }

  private Object instantiate() throws ReflectiveOperationException {
    Constructor<?> constructor;
    try {
      constructor = type.getDeclaredConstructor();
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          type.getName() + " needs a static main, or a constructor without parameters", e);
    }
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  private static Class<?> load(ClassLoader loader, String name) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      throw new ClassNotFoundException(
          "'" + name + "' is not a .java file, a .jar or a class on the class path (-cp)", e);
    }
  }

  private static Optional<Method> find(Class<?> type, Class<?>... parameters) {
    Stream<Method> declared =
        Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
            .flatMap(each -> Arrays.stream(each.getDeclaredMethods()));
    return Stream.concat(declared, Arrays.stream(type.getMethods()))
        .filter(method -> method.getName().equals("main") && method.getReturnType() == void.class)
        .filter(method -> Arrays.equals(method.getParameterTypes(), parameters))
        .filter(method -> !Modifier.isPrivate(method.getModifiers()))
        .findFirst();
  }

  /// Ends stack traces at the program's `main`, as they would end under `java`.
  private static void hideOwnFrames(Throwable thrown, Set<Throwable> seen) {
    if (!seen.add(thrown)) {
      return;
    }
    StackTraceElement[] frames = thrown.getStackTrace();
    int end = 0;
    while (end < frames.length && !frames[end].getClassName().equals(EntryPoint.class.getName())) {
      end++;
    }
    if (end < frames.length) {
      while (end > 0 && "java.base".equals(frames[end - 1].getModuleName())) {
        end--;
      }
      thrown.setStackTrace(Arrays.copyOf(frames, end));
    }
    Stream.concat(Stream.ofNullable(thrown.getCause()), Arrays.stream(thrown.getSuppressed()))
        .forEach(each -> hideOwnFrames(each, seen));
  }
}
