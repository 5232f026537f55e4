sources += files(
  'array.c',
  'binascii.c',
  'errno.c',
  'gc.c',
  'heapq.c',
  'library.c',
  'micropython.c',
  'os.c',
  'random.c',
  'support.c',
  'sys.c',
  'templatelib.c',
  'time.c',
  'builtins/code.c',
  'builtins/io.c',
  'builtins/iteration.c',
  'builtins/iterators.c',
  'builtins/number.c',
  'builtins/object.c',
  'builtins/text.c',
  'collections/collections.c',
  'collections/deque.c',
  'freeze/compile.c',
  'io/adapter.c',
  'io/file.c',
  'io/memory.c',
  'io/ring.c',
  'io/stream.c',
  'json/decode.c',
  'json/encode.c',
  'json/json.c',
  'math/cmath.c',
  'math/integer.c',
  'math/math.c',
  'math/sum.c',
  'struct/layout.c',
  'struct/struct.c',
)
if zlib.found()
  sources += files(
    'deflate/deflate.c',
    'deflate/wrapper.c',
  )
endif
if pcre2.found()
  sources += files(
    're/callout.c',
    're/charset.c',
    're/engine.c',
    're/error.c',
    're/match.c',
    're/parse.c',
    're/pattern.c',
    're/re.c',
    're/reader.c',
    're/template.c',
    're/translate.c',
  )
endif
if libmd.found()
  sources += files(
    'hashlib.c',
  )
endif
