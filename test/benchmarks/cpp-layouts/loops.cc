// The builds differ only in the size of a function that is never called.
#define TEXT(value) #value
#define PADDING(count) asm volatile(".rept " TEXT(count) " * 16\nnop\n.endr")

void Unrelated() { PADDING(BUILD); }

unsigned Sum(const unsigned char* bytes, unsigned count) {
  unsigned sum = 0;
  for (unsigned index = 0; index < count; index++) {
    sum += bytes[index];
    asm volatile("" : "+r"(sum));
  }
  return sum;
}

unsigned Words(const unsigned char* bytes, unsigned /*count*/) {
  unsigned words = 0;
  for (; *bytes != 0; bytes++) {
    if (*bytes != ' ') continue;
    asm volatile("");
    words++;
  }
  return words;
}

unsigned Length(const unsigned char* bytes, unsigned count) {
  unsigned length = 0;
  while (length < count && bytes[length] != '\n' && bytes[length] != '\r' && bytes[length] != 0) length++;
  return length;
}
