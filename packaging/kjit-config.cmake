get_filename_component(_kjit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
if(NOT TARGET kjit::kjit)
  add_library(kjit::kjit SHARED IMPORTED)
  set_target_properties(kjit::kjit PROPERTIES
    IMPORTED_LOCATION "${_kjit_prefix}/lib/libkjit.so.0"
    INTERFACE_INCLUDE_DIRECTORIES "${_kjit_prefix}/include")
  add_library(kjit::static STATIC IMPORTED)
  set_target_properties(kjit::static PROPERTIES
    IMPORTED_LOCATION "${_kjit_prefix}/lib/libkjit.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_kjit_prefix}/include"
    INTERFACE_LINK_LIBRARIES "-pthread;dl;m")
  add_executable(kjit::command IMPORTED)
  set_target_properties(kjit::command PROPERTIES IMPORTED_LOCATION "${_kjit_prefix}/bin/kjit")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/kjit-kernels.cmake")
