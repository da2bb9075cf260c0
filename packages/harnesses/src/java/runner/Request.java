package perfbot;

import java.nio.charset.StandardCharsets;

/** One line of the launch protocol, which is a flat object with no white space. */
final class Request {
  private final byte[] bytes;
  private final int length;

  Request(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  private boolean hasAt(int start, String text) {
    for (int index = 0; index < text.length(); index++) {
      if (start + index >= length || bytes[start + index] != text.charAt(index)) return false;
    }
    return true;
  }

  private int startOf(String key) {
    int at = 0;
    while (at < length && (bytes[at] != '"' || !hasAt(at, key))) at++;
    return at + key.length();
  }

  boolean is(String type) {
    return hasAt(startOf("\"type\":\""), type);
  }

  /** Each key is given with its quotes and its colon. */
  boolean flag(String key) {
    return hasAt(startOf(key), "true");
  }

  int count() {
    int count = 0;
    for (int at = startOf("\"count\":"); bytes[at] >= '0' && bytes[at] <= '9'; at++) {
      count = 10 * count + bytes[at] - '0';
    }
    return count;
  }

  String name() {
    int start = startOf("\"name\":\"");
    String line = new String(bytes, start, length - start, StandardCharsets.UTF_8);
    StringBuilder name = new StringBuilder();
    for (int at = 0; line.charAt(at) != '"'; at++) {
      char next = line.charAt(at);
      if (next == '\\') {
        next = line.charAt(++at);
        int control = "btnfr".indexOf(next);
        if (control >= 0) {
          next = "\b\t\n\f\r".charAt(control);
        } else if (next == 'u') {
          next = (char) Integer.parseInt(line.substring(at + 1, at + 5), 16);
          at += 4;
        }
      }
      name.append(next);
    }
    return name.toString();
  }
}
