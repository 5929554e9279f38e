-- What would depend on the C library, the processor or the sizes of C's types in a plain Lua. This is a mod's whole
-- script, and its `setup` fails if any result is not the one beside it.

local function hex(bytes)
  return (bytes:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

local function all_powers(base, highest, holds)
  local power = 1.0
  for exponent = 0, highest do
    if not holds(exponent, power) then return exponent end
    power = power * base
  end
  return "all"
end

local function is_exact_in(base)
  return function(exponent, power)
    return base ^ exponent == power and math.log(power, base) == exponent
  end
end

local nan, format = 0 / 0, string.format

local cases = {
  -- NaN and infinity
  { tostring(nan), "-nan" },
  { tostring(-nan), "-nan" },
  { "" .. nan .. -nan .. math.huge - math.huge, "-nan-nan-nan" },
  { table.concat({ math.sqrt(-1), math.acos(2), math.log(-1), math.fmod(1, 0.0) }, " "), "-nan -nan -nan -nan" },
  {
    format("%f|%6.1f|%-6g|%+06e|%G|%a|%s|%q", nan, -nan, nan, nan, nan, nan, -nan, nan),
    "-nan|  -nan|-nan  |  -nan|-NAN|-nan|-nan|(0/0)",
  },
  {
    hex(string.pack(">d", nan) .. string.pack(">d", -nan) .. string.pack(">f", -nan)),
    "fff8000000000000fff8000000000000ffc00000",
  },
  {
    1 / 0 .. " " .. -1 / 0 .. format("|%5.1f|%05g|%+E|%a", 1 / 0, 1 / 0, 1 / 0, -1 / 0),
    "inf -inf|  inf|  inf|+INF|-inf",
  },
  { table.concat({ math.frexp(1 / 0) }, " ") .. " " .. table.concat({ math.frexp(nan) }, " "), "inf 0 -nan 0" },

  -- Writing numbers
  {
    table.concat({ 1e15, 1e100, 1e-5, -0.0, 2 ^ 53, 0.1, 5e-324 }, " "),
    "1e+15 1e+100 1e-05 -0.0 9.007199254741e+15 0.1 4.9406564584125e-324",
  },
  { format("%e %g %#g %.3G", 12345.678, 1e20, 1, 1e-10), "1.234568e+04 1e+20 1.00000 1E-10" },
  { format("%.0f %.0f %.0f %.2f %.1f", 0.5, 1.5, 2.5, 0.125, 0.25), "0 2 2 0.12 0.2" },
  { format("%.0f %.20f", 2 ^ 70, 0.1), "1180591620717411303424 0.10000000000000000555" },
  {
    format("%a %a %A %a %a", 1, 0.1, 255.5, 0, -0.0),
    "0x1p+0 0x1.999999999999ap-4 0X1.FFP+7 0x0p+0 -0x0p+0",
  },
  { format("%.3a|%10a|%q", 0.1, 3, 1.5), "0x1.99ap-4|  0x1.8p+1|0x1.8p+0" },
  {
    format("%d %x %5.3d %q", math.mininteger, -1, 7, math.mininteger),
    "-9223372036854775808 ffffffffffffffff   007 0x8000000000000000",
  },
  { tostring({}):gsub("0x%x+$", "0x") .. format(" %p", print):gsub("0x%x+$", "0x"), "table: 0x 0x" },

  -- Reading numbers
  { format("%a %a", tonumber("0x.8p1"), tonumber("0x1.00000000000008000001p0")), "0x1p+0 0x1p+0" },
  {
    format("%a %a", tonumber("9007199254740993.0"), tonumber("9007199254740993.000001")),
    "0x1p+53 0x1.0000000000001p+53",
  },
  {
    format("%s %s %s %s %s", tonumber("1e999"), tonumber("inf"), tonumber("1,5"), tonumber("1d2"), tonumber("0x")),
    "inf nil nil nil nil",
  },

  -- Sizes
  { format("%d %d %d %d", ("l"):packsize(), ("L"):packsize(), ("T"):packsize(), ("i"):packsize()), "8 8 8 4" },
  { format("%d %d", ("!bl"):packsize(), ("!bXT"):packsize()), "16 8" },
  { hex(string.pack("lss1", 1 << 40, "a", "b")), "0000000000010000" .. "010000000000000061" .. "0162" },
  { table.concat({ string.unpack("Ls", string.pack("js8", -2, "ab")) }, " "), "-2 ab 19" },

  -- Rounding
  {
    format("%a %a %a", math.sin(math.pi), math.cos(1e22), math.tan(11)),
    "0x1.1a62633145c07p-53 0x1.0be2cef01c8f4p-1 -0x1.c3e6d558b0924p+7",
  },
  {
    format("%a %a %a", 0.3 ^ -107, math.exp(1), math.log(11, 10)),
    "0x1.cf24fe0da5a6p+185 0x1.5bf0a8b145769p+1 0x1.0a98b6050c56fp+0",
  },
  {
    format("%a %a %a", math.asin(0.5), math.acos(0.5), math.atan(-1, -2)),
    "0x1.0c152382d7366p-1 0x1.0c152382d7366p+0 -0x1.56c6e7397f5aep+1",
  },
  {
    format("%a %a %a %a", math.log(3), math.sinh(1), math.cosh(1), math.tanh(1)),
    "0x1.193ea7aad030bp+0 0x1.2cd9fc44eb982p+0 0x1.8b07551d9f55p+0 0x1.85efab514f394p-1",
  },
  { format("%a", math.tan(-0x1.ace20244ca4e7p+161)), "-0x1.353971adcfee4p-1" },
  { all_powers(2, 1023, is_exact_in(2)), "all" },
  { all_powers(10, 22, is_exact_in(10)), "all" },
  { format("%d %d %d", 3 ^ 33, 49 ^ 0.5, 2 ^ 60 % 7), "5559060566555523 7 1" },

  -- The locale
  { format("%s %s %s", "a" < "B", "z" < "é", ("é"):upper() .. ("É"):lower()), "false true éÉ" },
  { tostring(("\xa0\xe9\x85"):find("[%g%s%c]")), "nil" },
}

local rules = {}

function rules.setup()
  local wrong = {}
  for _, case in ipairs(cases) do
    if case[1] ~= case[2] then wrong[#wrong + 1] = format("`%s` should be `%s`", case[1], case[2]) end
  end
  assert(#wrong == 0, table.concat(wrong, ", and "))
end

return rules
