package perfbot;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Writes JSON with little of the JDK's code, which would be compiled for it while the benchmark runs. */
final class Json {
  private byte[] bytes = new byte[1024];
  private int length;

  private void put(int ascii) {
    if (length == bytes.length) bytes = Arrays.copyOf(bytes, 2 * length);
    bytes[length++] = (byte) ascii;
  }

  Json add(String json) {
    for (int index = 0; index < json.length(); index++) put(json.charAt(index));
    return this;
  }

  Json add(long count) {
    if (count > 9) add(count / 10);
    put('0' + (count > 0 ? (int) (count % 10) : 0));
    return this;
  }

  Json add(boolean flag) {
    return add(flag ? "true" : "false");
  }

  Json text(String text) {
    if (text == null) return add("null");
    put('"');
    for (char one : text.toCharArray()) {
      if (one >= ' ' && one <= '~' && one != '"' && one != '\\') put(one);
      else add("\\u").add(Integer.toHexString(0x10000 | one).substring(1));
    }
    return add("\"");
  }

  Json texts(Iterable<String> texts) {
    add("[");
    for (String text : texts) item().text(text);
    return add("]");
  }

  /** Before each item of a list. */
  Json item() {
    return bytes[length - 1] == '[' ? this : add(",");
  }

  /** Leaves it empty. */
  void writeTo(OutputStream stream) throws IOException {
    stream.write(bytes, 0, length);
    length = 0;
  }
}
