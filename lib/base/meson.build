sources += files(
  'allocator.c',
  'arena.c',
  'bigint.c',
  'bigint_power.c',
  'bigint_text.c',
  'buffer.c',
  'calendar.c',
  'decimal.c',
  'error.c',
  'float_text.c',
  'hash.c',
  'limbs.c',
  'utf8.c',
  'version.c',
)
portable_mpn_sources = files('mpn_portable.c')
power_sources = files('power.c')
compact_sources += power_sources
