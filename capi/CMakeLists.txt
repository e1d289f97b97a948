# Builds the library with cargo. Install it, or use add_subdirectory: either gives the targets
# recolor::recolor, which is shared, and recolor::static.
cmake_minimum_required(VERSION 3.20)
project(recolor VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

option(RECOLOR_SPRITE_FILES "Read Aseprite files, and frame lists as JSON or XML" OFF)
option(RECOLOR_MODEL_FILES "Read OBJ, glTF and JPEG" OFF)
set(RECOLOR_RUST_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
set(RECOLOR_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(RECOLOR_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

set(_flags --release --locked --target-dir "${RECOLOR_CARGO_DIR}")
if(RECOLOR_SPRITE_FILES)
  list(APPEND _flags --features sprite-files)
endif()
if(RECOLOR_MODEL_FILES)
  list(APPEND _flags --features model-files)
endif()
if(RECOLOR_RUST_TARGET)
  list(APPEND _flags --target "${RECOLOR_RUST_TARGET}")
endif()

cmake_path(APPEND RECOLOR_CARGO_DIR ${RECOLOR_RUST_TARGET} release OUTPUT_VARIABLE _built)
include(cmake/recolor-targets.cmake)
recolor_add_targets("${CMAKE_CURRENT_SOURCE_DIR}/include" "${_built}" "${_built}")
get_target_property(_shared recolor::recolor IMPORTED_LOCATION)
get_target_property(_static recolor::static IMPORTED_LOCATION)
get_target_property(_system_libraries recolor::static INTERFACE_LINK_LIBRARIES)
set(_archives "${_static}")
set(_shared_folder "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  get_target_property(_import_library recolor::recolor IMPORTED_IMPLIB)
  list(APPEND _archives "${_import_library}")
  set(_shared_folder "${CMAKE_INSTALL_BINDIR}")
endif()

add_custom_target(recolor_cargo ALL
  COMMAND "${RECOLOR_CARGO}" build ${_flags}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${_shared}" ${_archives}
  COMMENT "Building recolor with cargo"
  USES_TERMINAL VERBATIM)
add_dependencies(recolor::recolor recolor_cargo)
add_dependencies(recolor::static recolor_cargo)

if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  # A game that adds this folder chooses what it installs.
  return()
endif()

# Both files find the prefix from their own place, so it can be moved.
set(_package "${CMAKE_INSTALL_LIBDIR}/cmake/recolor")
file(RELATIVE_PATH _pc_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
list(TRANSFORM _system_libraries PREPEND -l)
list(JOIN _system_libraries " " _system_flags)
configure_file(cmake/recolor.pc.in recolor.pc @ONLY)
configure_package_config_file(cmake/recolor-config.cmake.in recolor-config.cmake
  INSTALL_DESTINATION "${_package}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR _shared_folder)
write_basic_package_version_file(recolor-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(PROGRAMS "${_shared}" DESTINATION "${_shared_folder}")
install(FILES ${_archives} TYPE LIB)
install(FILES include/recolor.h TYPE INCLUDE)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/recolor.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES cmake/recolor-targets.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/recolor-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/recolor-config-version.cmake"
  DESTINATION "${_package}")
