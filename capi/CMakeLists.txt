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

set(flags --release --locked --target-dir "${RECOLOR_CARGO_DIR}")
if(RECOLOR_SPRITE_FILES)
  list(APPEND flags --features sprite-files)
endif()
if(RECOLOR_MODEL_FILES)
  list(APPEND flags --features model-files)
endif()
if(RECOLOR_RUST_TARGET)
  list(APPEND flags --target "${RECOLOR_RUST_TARGET}")
endif()

cmake_path(APPEND RECOLOR_CARGO_DIR ${RECOLOR_RUST_TARGET} release OUTPUT_VARIABLE built)
include(cmake/recolor-targets.cmake)
recolor_add_targets("${CMAKE_CURRENT_SOURCE_DIR}/include" "${built}" "${built}")
get_target_property(shared recolor::recolor IMPORTED_LOCATION)
get_target_property(static recolor::static IMPORTED_LOCATION)
get_target_property(system_libraries recolor::static INTERFACE_LINK_LIBRARIES)
set(archives "${static}")
set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  get_target_property(import_library recolor::recolor IMPORTED_IMPLIB)
  list(APPEND archives "${import_library}")
  set(shared_folder "${CMAKE_INSTALL_BINDIR}")
endif()

add_custom_target(recolor_cargo ALL
  COMMAND "${RECOLOR_CARGO}" build ${flags}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${shared}" ${archives}
  COMMENT "Building recolor with cargo"
  USES_TERMINAL VERBATIM)
add_dependencies(recolor::recolor recolor_cargo)
add_dependencies(recolor::static recolor_cargo)

# Both files find the prefix from their own place, so it can be moved.
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/recolor")
file(RELATIVE_PATH pc_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
list(TRANSFORM system_libraries PREPEND -l)
list(JOIN system_libraries " " system_flags)
configure_file(cmake/recolor.pc.in recolor.pc @ONLY)
configure_package_config_file(cmake/recolor-config.cmake.in recolor-config.cmake
  INSTALL_DESTINATION "${package}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
write_basic_package_version_file(recolor-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(PROGRAMS "${shared}" DESTINATION "${shared_folder}")
install(FILES ${archives} TYPE LIB)
install(FILES include/recolor.h TYPE INCLUDE)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/recolor.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES cmake/recolor-targets.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/recolor-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/recolor-config-version.cmake"
  DESTINATION "${package}")
