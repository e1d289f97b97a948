# Runs cargo for CMake's toolchain.
include("${CMAKE_CURRENT_LIST_DIR}/rust-target.cmake")

# Sets `out` to the target that cargo builds for when it is told none.
function(recolor_cargo_host out)
  execute_process(COMMAND "${RECOLOR_CARGO}" -vV OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "host: ([^\r\n]+)" _ "${version}")
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Sets `out` to the flags that tell the C compiler its target, where CMake gives it any.
function(recolor_toolchain_flags out)
  set(flags "")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES "Clang")
    list(APPEND flags "--target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Sets `out` to the targets to build for: RECOLOR_RUST_TARGET, or else the toolchain's.
function(recolor_choose_targets out host)
  if(RECOLOR_RUST_TARGET)
    set(${out} "${RECOLOR_RUST_TARGET}" PARENT_SCOPE)
    return()
  endif()
  set(machine "")
  if(NOT MSVC)
    recolor_toolchain_flags(flags)
    # With CC="ccache gcc", CMake keeps the second word apart.
    separate_arguments(words NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
    execute_process(COMMAND "${CMAKE_C_COMPILER}" ${words} ${flags} -dumpmachine
      OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  recolor_rust_targets(targets "${machine}")
  if(NOT targets AND CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "No Rust target is known for ${CMAKE_SYSTEM_NAME}; set RECOLOR_RUST_TARGET to one")
  endif()
  recolor_is_host(is_host "${targets}" "${host}")
  if(is_host OR NOT targets)
    set(targets "${host}")
  endif()
  set(${out} "${targets}" PARENT_SCOPE)
endfunction()

# Sets `out` to the COMMAND that builds both libraries for one target.
function(recolor_cargo_command out target host profile)
  set(command COMMAND "${RECOLOR_CARGO}" rustc --lib --locked --profile ${profile} --target ${target}
    --target-dir "${RECOLOR_CARGO_DIR}")
  if(target MATCHES "musl")
    # Rust links musl statically unless told not to, and then makes no shared library.
    list(APPEND command --config "target.${target}.rustflags=['-Ctarget-feature=-crt-static']")
  endif()
  # Rust finds Microsoft's and Apple's linkers by itself. For other targets it would call the host's.
  # It takes one word for a linker, so a compiler of two is left to cargo's own settings.
  if(NOT target STREQUAL host AND NOT target MATCHES "msvc|apple" AND NOT CMAKE_C_COMPILER_ARG1)
    recolor_toolchain_flags(flags)
    list(TRANSFORM flags PREPEND -Clink-arg=)
    list(APPEND command -- "-Clinker=${CMAKE_C_COMPILER}" ${flags})
  endif()
  set(${out} "${command}" PARENT_SCOPE)
endfunction()
