package perfbot;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Reaches JMH by reflection, so that one build of the runner serves whichever version a repository has. */
final class Jmh {
  static final String PACKAGE = "org.openjdk.jmh.";

  private Jmh() {}

  static Class<?> type(String name) throws ClassNotFoundException {
    return load(PACKAGE + name);
  }

  /** Runs none of its code. */
  static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, Jmh.class.getClassLoader());
  }

  /** Null where no public one takes so many arguments. */
  static Constructor<?> constructor(String type, int arguments) throws ClassNotFoundException {
    for (Constructor<?> one : type(type).getConstructors()) {
      if (one.getParameterCount() == arguments) return one;
    }
    return null;
  }

  static Object make(String type, Object... arguments) throws ReflectiveOperationException {
    return constructor(type, arguments.length).newInstance(arguments);
  }

  /** Calls a method of an object, or a static one of a class. */
  static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
    Class<?> type = target instanceof Class ? (Class<?>) target : target.getClass();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(type.getName() + "." + name);
  }

  static Object constant(String type, String name) throws ReflectiveOperationException {
    return type(type).getField(name).get(null);
  }

  static Field field(Class<?> type, String name) throws NoSuchFieldException {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldException(name);
  }

  /** A state's methods that have the annotation {@code Setup} or {@code TearDown}, at this level. */
  static List<Method> fixtures(Class<?> state, String kind, String level) throws ReflectiveOperationException {
    Class<? extends Annotation> annotation = type("annotations." + kind).asSubclass(Annotation.class);
    List<Method> fixtures = new ArrayList<>();
    for (Class<?> owner = state; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        Annotation found = method.getAnnotation(annotation);
        if (found != null && annotation.getMethod("value").invoke(found).toString().equals(level)) fixtures.add(method);
      }
    }
    fixtures.sort((one, other) -> one.getName().compareTo(other.getName()));
    return fixtures;
  }

  static Throwable causeOf(Throwable error) {
    boolean isWrapper = error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
    return isWrapper && error.getCause() != null ? causeOf(error.getCause()) : error;
  }
}
