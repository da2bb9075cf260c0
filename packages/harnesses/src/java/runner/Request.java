package perfbot;

/** One line of the launch protocol, which is a flat object with no white space. */
final class Request {
  private final String line;

  Request(String line) {
    this.line = line;
  }

  private int startOf(String key) {
    return line.indexOf(key) + key.length();
  }

  boolean is(String type) {
    return line.startsWith(type, startOf("\"type\":\""));
  }

  /** Each key is given with its quotes and its colon. */
  boolean flag(String key) {
    return line.charAt(startOf(key)) == 't';
  }

  int count() {
    int count = 0;
    for (int at = startOf("\"count\":"); line.charAt(at) >= '0' && line.charAt(at) <= '9'; at++) {
      count = 10 * count + line.charAt(at) - '0';
    }
    return count;
  }

  String name() {
    StringBuilder name = new StringBuilder();
    for (int at = startOf("\"name\":\""); line.charAt(at) != '"'; at++) {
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
