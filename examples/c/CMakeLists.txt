# cmake -S examples/c -B target/c-example -G Ninja && ninja -C target/c-example && target/c-example/example
cmake_minimum_required(VERSION 3.20)
project(hlspv_example C)

get_filename_component(HLSPV_ROOT "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
set(HLSPV_PROFILE release CACHE STRING "The Cargo profile of the library: release or dev")
string(REPLACE dev debug HLSPV_FOLDER ${HLSPV_PROFILE})
set(HLSPV_LIBRARY
    "${HLSPV_ROOT}/target/${HLSPV_FOLDER}/${CMAKE_STATIC_LIBRARY_PREFIX}hlspv${CMAKE_STATIC_LIBRARY_SUFFIX}")

add_custom_target(hlspv_library
    COMMAND cargo rustc --lib --profile ${HLSPV_PROFILE} --no-default-features --features capi,gen12
            --crate-type staticlib,cdylib --target-dir target
    WORKING_DIRECTORY "${HLSPV_ROOT}"
    BYPRODUCTS "${HLSPV_LIBRARY}"
    USES_TERMINAL)

add_executable(example main.c)
add_dependencies(example hlspv_library)
target_include_directories(example PRIVATE "${HLSPV_ROOT}/src/capi")
target_link_libraries(example PRIVATE "${HLSPV_LIBRARY}")
if(WIN32)
    target_link_libraries(example PRIVATE ntdll userenv ws2_32 dbghelp)
else()
    target_link_libraries(example PRIVATE m pthread ${CMAKE_DL_LIBS})
    target_compile_options(example PRIVATE -Wall -Wextra -Wpedantic -Werror)
endif()
