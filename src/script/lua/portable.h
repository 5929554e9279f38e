/*
 * Makes Lua compute, write and read numbers alike with every C library and processor. Lua includes this file as
 * LUA_USER_H, after its own settings. Where systems write a number differently, this follows x86-64 Linux.
 */

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The functions whose results have to be rounded. portable.rs defines them. */
#define acos portable_acos
#define asin portable_asin
#define atan2 portable_atan2
#define cos portable_cos
#define cosh portable_cosh
#define exp portable_exp
#define log portable_log
#define log10 portable_log10
#define log2 portable_log2
#define pow portable_pow
#define sin portable_sin
#define sinh portable_sinh
#define tan portable_tan
#define tanh portable_tanh
double acos(double), asin(double), atan2(double, double), cos(double), cosh(double), exp(double), log(double);
double log10(double), log2(double), pow(double, double), sin(double), sinh(double), tan(double), tanh(double);

/* On Windows, Lua keeps to C89. Without log2, math.log(2^29, 2) is not 29 there. */
#undef LUA_USE_C89

/* Without this, Lua reads hexadecimal numbers itself. Libraries disagree on how to round those with too many digits. */
#undef lua_strx2number

#undef lua_number2strx
#define lua_number2strx(L, out, size, format, number) ((void)L, portable_sprintf(out, size, format, number))
#undef l_sprintf
#define l_sprintf(out, size, format, value) portable_sprintf(out, size, format, value)

/* C does not say what the exponent of an infinity or a NaN is, and musl leaves it unset. */
static inline double portable_frexp(double number, int *exponent) {
  *exponent = 0;
  return isfinite(number) ? frexp(number, exponent) : number;
}
#define frexp portable_frexp

/* Writes `text` with the width and the alignment that `format` asks for. */
static inline int write_padded(char *out, size_t size, const char *format, const char *text) {
  int width = atoi(format + strspn(format, "%-+# 0"));
  return snprintf(out, size, strchr(format, '-') ? "%-*s" : "%*s", width, text);
}

/* The number of hexadecimal digits that `number` needs after the point. */
static inline int hexadecimal_places(double number) {
  int exponent, places = 0;
  for (double digits = 2 * frexp(number, &exponent); digits != floor(digits); digits *= 16) places++;
  return places;
}

static inline int write_float(char *out, size_t size, const char *format, double number) {
  int length = (int)strlen(format);
  char conversion = format[length - 1], with_precision[40];
  /* The sign of a NaN depends on the processor, and its spelling on the library. */
  if (isnan(number)) return write_padded(out, size, format, strchr("AEG", conversion) ? "-NAN" : "-nan");
  /* Microsoft's %a would add zeros, up to 13 places. */
  if (strchr("aA", conversion) && !strchr(format, '.') && (isnormal(number) || number == 0)) {
    int places = hexadecimal_places(number);
    snprintf(with_precision, sizeof with_precision, "%.*s.%d%c", length - 1, format, places, conversion);
    format = with_precision;
  }
  return snprintf(out, size, format, number);
}

/* Like snprintf, for the formats that Lua uses: each has one conversion, which is at its end. */
static inline int portable_sprintf(char *out, size_t size, const char *format, ...) {
  char conversion = format[strlen(format) - 1], address[24];
  int written;
  va_list value;
  va_start(value, format);
  if (strchr("aAeEfgG", conversion)) {
    written = write_float(out, size, format, va_arg(value, double));
  } else if (conversion == 'p') {
    snprintf(address, sizeof address, "0x%llx", (unsigned long long)(size_t)va_arg(value, void *));
    written = write_padded(out, size, format, address);
  } else {
    written = vsnprintf(out, size, format, value);
  }
  va_end(value);
  return written;
}
