package perfbot;

import java.io.IOException;
import java.io.RandomAccessFile;

/** A file of /proc that stays open, and is read with no garbage. */
final class ProcFile {
  private static final byte[] TEXT = new byte[8192];

  private final RandomAccessFile file;
  private int length;

  ProcFile(String path) throws IOException {
    file = new RandomAccessFile(path, "r");
  }

  /** Its text lasts until any of these files is read. False where it is empty, or its thread has ended. */
  boolean read() {
    try {
      file.seek(0);
      length = file.read(TEXT);
    } catch (IOException ended) {
      length = 0;
    }
    return length > 0;
  }

  /** The number after so many spaces. */
  long number(int from, int spaces) {
    int at = from;
    for (int left = spaces; left > 0 && at < length; at++) {
      if (TEXT[at] == ' ') left--;
    }
    long number = 0;
    for (; at < length && TEXT[at] >= '0' && TEXT[at] <= '9'; at++) number = 10 * number + TEXT[at] - '0';
    return number;
  }

  /** Where the text goes on after the last of these words, or its length. */
  int after(char[] words) {
    for (int start = length - words.length; start >= 0; start--) {
      int matched = 0;
      while (matched < words.length && TEXT[start + matched] == words[matched]) matched++;
      if (matched == words.length) return start + matched;
    }
    return length;
  }

  boolean has(char[] words) {
    return after(words) < length;
  }

  void close() throws IOException {
    file.close();
  }
}
