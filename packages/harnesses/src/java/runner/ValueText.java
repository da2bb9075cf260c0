package perfbot;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;

/** Text that is the same for two values that a caller would take for equal. */
final class ValueText {
  private static final int MAX_LENGTH = 60;
  private static final int SHOWN_LENGTH = 40;
  private static final int MAX_DEPTH = 8;
  private static final String UNSEEN = "\u2026";
  /** These differ between the sides. */
  private static final String[] FOLDERS =
      {System.getProperty("perfbot.checkout"), System.getProperty("java.io.tmpdir")};

  private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());
  private int budget = 300_000;

  String of(Object value) {
    String text = describe(value);
    if (text.length() <= MAX_LENGTH) return text;
    CRC32 hash = new CRC32();
    hash.update(text.getBytes(StandardCharsets.UTF_8));
    return text.substring(0, SHOWN_LENGTH) + UNSEEN + " #" + Long.toHexString(hash.getValue());
  }

  private String describe(Object value) {
    if (budget-- <= 0) return "";
    if (value instanceof CharSequence) return quoted(value.toString());
    if (value instanceof Double) return rounded((Double) value, 10);
    if (value instanceof Float) return rounded((Float) value, 5);
    if (value instanceof Enum) return ((Enum<?>) value).name();
    if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Character) {
      return String.valueOf(value);
    }
    if (ancestors.size() >= MAX_DEPTH || !ancestors.add(value)) return UNSEEN;
    try {
      return describeObject(value);
    } catch (ReflectiveOperationException | RuntimeException thrown) {
      return "?";
    } finally {
      ancestors.remove(value);
    }
  }

  private static String quoted(String text) {
    String plain = text;
    for (String folder : FOLDERS) {
      if (folder != null) plain = plain.replace(folder, ".");
    }
    return '"' + plain.replaceAll("(?<=[\\w;])@[0-9a-f]{5,8}\\b", "@" + UNSEEN) + '"';
  }

  /** The order of a sum may change the last digits, and that is no other result. */
  private static String rounded(double number, int digits) {
    if (Double.isNaN(number) || Double.isInfinite(number)) return Double.toString(number);
    MathContext precision = new MathContext(number == Math.rint(number) && Math.abs(number) < 1e15 ? 0 : digits);
    return new BigDecimal(number).round(precision).stripTrailingZeros().toPlainString();
  }

  private String describeObject(Object value) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    if (value instanceof Optional) return describe(((Optional<?>) value).orElse(null));
    if (value instanceof Map) return describe(((Map<?, ?>) value).entrySet());
    if (value instanceof Map.Entry) {
      return describe(((Map.Entry<?, ?>) value).getKey()) + ": " + describe(((Map.Entry<?, ?>) value).getValue());
    }
    List<String> parts = new ArrayList<>();
    if (value instanceof ByteBuffer) {
      for (ByteBuffer rest = ((ByteBuffer) value).duplicate(); rest.hasRemaining() && budget > 0; ) {
        parts.add(describe(rest.get()));
      }
    } else if (type.isArray()) {
      for (int index = 0; index < Array.getLength(value) && budget > 0; index++) {
        parts.add(describe(Array.get(value, index)));
      }
    } else if (value instanceof Collection) {
      for (Object item : (Collection<?>) value) {
        if (budget > 0) parts.add(describe(item));
      }
      boolean isOrdered = value instanceof List || value instanceof Deque;
      if (!isOrdered && budget <= 0) return ((Collection<?>) value).size() + " items";
      if (!isOrdered) Collections.sort(parts);
    } else if (isOfJdk(type)) {
      return type.getMethod("equals", Object.class).getDeclaringClass() == Object.class
          ? UNSEEN : quoted(value.toString());
    } else {
      return describeMembers(value);
    }
    return parts.toString();
  }

  private static boolean isOfJdk(Class<?> type) {
    return type.getName().matches("(javax?|jdk|sun|com\\.sun)\\..*");
  }

  /** Only what is public: a class may keep its value in another way, and return the same. */
  private String describeMembers(Object value) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    boolean isRecord = type.getSuperclass() != null && type.getSuperclass().getName().equals("java.lang.Record");
    List<String> parts = new ArrayList<>();
    for (Field field : isRecord ? type.getDeclaredFields() : type.getFields()) {
      if (Modifier.isStatic(field.getModifiers()) || field.getDeclaringClass().getName().contains("_jmhType")) continue;
      field.setAccessible(true);
      parts.add(field.getName() + ": " + describe(field.get(value)));
    }
    for (Method method : type.getMethods()) {
      boolean isGetter = method.getParameterCount() == 0 && method.getName().matches("(get(?!And)|is)[A-Z].*");
      if (!isGetter || method.isBridge() || Modifier.isStatic(method.getModifiers())
          || isOfJdk(method.getDeclaringClass())) continue;
      method.setAccessible(true);
      parts.add(method.getName() + ": " + describe(method.invoke(value)));
    }
    Collections.sort(parts);
    boolean hasOwnText = parts.isEmpty() && type.getMethod("toString").getDeclaringClass() != Object.class;
    return hasOwnText ? quoted(value.toString()) : "{" + String.join(", ", parts) + "}";
  }
}
