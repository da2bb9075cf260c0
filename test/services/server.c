// server PORT SIDE: answers one connection after another. Side 1 does no work in `planted`.
#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>

#define LOOP(name)                                      \
  __attribute__((noipa)) void name(unsigned count) {    \
    for (unsigned i = 0, h = 1; i < count; i++) {       \
      h = h * 31 + i;                                   \
      __asm__ volatile("" : "+r"(h));                   \
    }                                                   \
  }
LOOP(steady)
LOOP(planted)

int main(int count, char **arguments) {
  static const char answer[] = "HTTP/1.1 204 X\r\n\r\n";
  struct sockaddr_in address = {AF_INET, htons(atoi(arguments[1])), {htonl(INADDR_LOOPBACK)}};
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 8)) return 1;
  for (char request[4096];;) {
    int connection = accept(listener, 0, 0);
    while (read(connection, request, sizeof request) > 0) {
      steady(1e6);
      planted(2e6 * (atoi(arguments[2]) - 1));
      if (write(connection, answer, sizeof answer - 1) < 0) break;
    }
    close(connection);
  }
}
