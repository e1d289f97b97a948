# Declares recolor::recolor and recolor::static, from the folders that hold their files. Those
# are named after the Rust target that they were built for, whatever compiler now links them.
function(recolor_add_targets rust_target headers libraries shared_folder)
  add_library(recolor::recolor SHARED IMPORTED GLOBAL)
  add_library(recolor::static STATIC IMPORTED GLOBAL)
  set(shared "librecolor${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(static librecolor.a)
  set(system_libraries m ${CMAKE_DL_LIBS})
  if(WIN32)
    set(shared recolor.dll)
    set(import_library librecolor.dll.a)
    set(system_libraries ntdll userenv ws2_32)
    if(rust_target MATCHES "msvc$")
      set(static recolor.lib)
      set(import_library recolor.dll.lib)
    endif()
    set_target_properties(recolor::recolor PROPERTIES
      IMPORTED_IMPLIB "${libraries}/${import_library}")
  elseif(NOT ANDROID)
    list(APPEND system_libraries pthread)
  endif()
  set_target_properties(recolor::recolor PROPERTIES
    IMPORTED_LOCATION "${shared_folder}/${shared}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  set_target_properties(recolor::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/${static}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_LINK_LIBRARIES "${system_libraries}")
endfunction()
