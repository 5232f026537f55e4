has_vm = get_option('vm')
has_frozen = has_vm and get_option('frozen').allowed()
absent = dependency('', required: false)

# Limbs have 64 bits on every host, and GMP's do not on a 32-bit one.
gmp = cc.sizeof('void *') == 8 ? dependency('gmp', required: get_option('gmp')) : absent
has_gmp = gmp.found()
zlib = has_vm ? dependency('zlib', required: get_option('zlib')) : absent
pcre2 = has_vm ? dependency('libpcre2-8', required: get_option('pcre2')) : absent
libmd = has_vm ? dependency('libmd', required: get_option('libmd')) : absent

# xxHash is used inline, so only its header is needed, and the build machine's serves any host.
build_cc = meson.get_compiler('c', native: true)
xxhash = dependency('libxxhash', native: true, required: false)
if not xxhash.found()
  build_cc.has_header('xxhash.h', required: true)
endif
if meson.is_cross_build()
  # It is copied, as its folder may hold the headers of the build machine's C library.
  xxhash_folder = xxhash.found() ? xxhash.get_variable('includedir') : '/usr/include'
  configure_file(input: xxhash_folder / 'xxhash.h', output: 'xxhash.h', copy: true)
  xxhash = absent
endif
xxhash = xxhash.partial_dependency(compile_args: true, includes: true)

libm = cc.find_library('m', required: false)
linked_dependencies = [gmp, zlib, pcre2, libmd, libm]
foreach name : is_windows ? ['bcrypt', 'ntdll', 'ws2_32'] : []
  linked_dependencies += cc.find_library(name)
endforeach
library_dependencies = linked_dependencies + xxhash

# A subproject gets its parent's build type, which is -O0 unless the parent chose another.
optimization = get_option('optimization')
if meson.is_subproject() and optimization == '0' and get_option('optimize_subproject')
  optimization = '3'
endif

version = meson.project_version().split('.')
config = configuration_data()
config.set_quoted('MPY__VERSION', meson.project_version())
config.set('MPY__VERSION_MAJOR', version[0])
config.set('MPY__VERSION_MINOR', version[1])
config.set('MPY__VERSION_PATCH', version[2])
config.set10('MPY__ASSERTIONS', optimization in ['0', 'g'] or get_option('b_sanitize') != 'none')
config.set10('MPY__HAVE_GMP', has_gmp)
config.set10('MPY__HAVE_ZLIB', zlib.found())
config.set10('MPY__HAVE_PCRE2', pcre2.found())
config.set10('MPY__HAVE_LIBMD', libmd.found())
config.set10('MPY__HAVE_FROZEN', has_frozen)
configure_file(output: 'config.h', configuration: config)

private_include = include_directories('.')

sources = []
compact_sources = [] # Optimised for size. They use no static qstrs.
cold_sources = [] # The same for the VM: code that runs seldom, or mostly waits for another's.
subdir('base')
subdir('format')
subdir('compile')
compiler_sources = sources + (has_gmp ? [] : portable_mpn_sources) # Nor do these.
portable_compiler_sources = sources + compact_sources + portable_mpn_sources
sources = []
subdir('platform')
subdir('gc')
if has_vm
  subdir('runtime')
  subdir('object')
  subdir('vm')
  subdir('stdlib')
  subdir('api')
endif
subdir('qstr')

# Every operation on doubles is rounded to a double, so that all hosts get the same results.
exact_float_args = ['-ffp-contract=off']
x87_args = {'x86': ['-msse2', '-mfpmath=sse']}
library_args = exact_float_args + x87_args.get(host_machine.cpu_family(), [])
library_args += ['-D_GNU_SOURCE', '-D_TIME_BITS=64', '-fno-math-errno']
library_args += is_wasm ? [] : cc.get_supported_arguments('-fno-semantic-interposition')
# A DLL has no visibility: it exports what MPY_API marks.
library_args += is_windows ? ['-DMPY_BUILDING_DLL', '-Wno-attributes'] : []
# Recursion is bounded by the C stack that it uses, so a tail call could go on for ever.
library_args += '-fno-optimize-sibling-calls'
# -O3 and the usual padding make the library much larger, and no faster.
if optimization == '3'
  library_args += ['-O2'] + cc.get_supported_arguments(
    '-falign-functions=8',
    '-falign-jumps=1',
    '-fno-gcse', # It adds two useless instructions to every dispatch of the interpreter.
    '-fno-tree-slp-vectorize',
    '-fno-reorder-blocks-and-partition',
    '-ffunction-sections',
    '-fdata-sections',
  )
endif
# A web page has to download it, and the engine unrolls what is worth it.
library_args += is_wasm ? ['-fno-unroll-loops'] : []
size_level = is_wasm ? '-Oz' : '-Os'
for_size = optimization == '3' ? [size_level] : []
# Nothing may unwind through the library, so these tables, a tenth of it, serve only backtraces.
if optimization == '3' and not get_option('debug') and host_machine.system() == 'linux'
  library_args += ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']
endif

compact = static_library(
  'compact',
  compact_sources,
  c_args: library_args + for_size,
  dependencies: library_dependencies,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  pic: not is_wasm,
)

cold = static_library(
  'cold',
  cold_sources,
  static_qstrs[0],
  c_args: library_args + for_size,
  dependencies: library_dependencies,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  pic: not is_wasm,
)

# Its recursion follows its input, so tail calls end.
compiler_tuning = is_wasm ? for_size : ['-foptimize-sibling-calls']
compiler = static_library(
  'compiler',
  compiler_sources,
  c_args: library_args + (optimization == '3' ? compiler_tuning : []),
  dependencies: library_dependencies,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  pic: not is_wasm,
)

if has_frozen
  subdir('stdlib/freeze')
endif

version_script = meson.current_source_dir() / 'libmpy.map'
link_args = is_windows ? ['-static-libgcc'] : []
if host_machine.system() not in ['darwin', 'windows', 'emscripten']
  link_args += '-Wl,--version-script=' + version_script
  link_args += has_vm ? [] : cc.get_supported_link_arguments('-Wl,--undefined-version')
endif
link_args += cc.get_supported_link_arguments('-Wl,--gc-sections')
if get_option('packed_relocations')
  # The linker takes this option whether or not the C library can load the result.
  if not cc.compiles('#include <features.h>\n#if !__GLIBC_PREREQ(2, 36)\n#error\n#endif')
    error('packed_relocations needs glibc 2.36 or later')
  endif
  link_args += cc.get_supported_link_arguments('-Wl,-z,pack-relative-relocs')
endif

shared_settings = {
  'link_args': link_args,
  'link_depends': version_script,
  'version': meson.project_version(),
  'soversion': '1',
}
is_static_by_default = get_option('default_library') == 'static'
# Without the VM it lacks exports, and so has a name of its own.
library_name = has_vm ? 'mpy' : 'mpy-toolchain'
libmpy = build_target(
  library_name,
  sources,
  target_type: is_wasm ? 'static_library' : 'both_libraries',
  objects: [
    compiler.extract_all_objects(recursive: false),
    compact.extract_all_objects(recursive: false),
    cold.extract_all_objects(recursive: false),
  ],
  c_args: library_args,
  dependencies: linked_dependencies,
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'hidden',
  kwargs: is_wasm ? {'pic': false} : shared_settings,
  build_by_default: installs_everything,
  install: installs_everything or not is_static_by_default,
)

libmpy_dep = declare_dependency(link_with: libmpy, include_directories: public_include)
libmpy_static_dep = declare_dependency(
  link_with: is_wasm ? libmpy : libmpy.get_static_lib(),
  include_directories: public_include,
)

# The first override also answers a dependency() that does not say which kind it wants.
foreach is_static : [is_static_by_default, not is_static_by_default]
  meson.override_dependency('lib' + library_name, is_static ? libmpy_static_dep : libmpy_dep, static: is_static)
endforeach

if installs_everything
  import('pkgconfig').generate(
    libmpy,
    name: 'lib' + library_name,
    filebase: 'lib' + library_name,
    description: 'An embeddable compiler and virtual machine for MicroPython',
  )
endif
