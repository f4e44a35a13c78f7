# find_package(hlspv) gives the targets hlspv::command, hlspv::hlspv and hlspv::dxcompiler, and hlspv_add_shaders.
if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "hlspv needs CMake 3.21, for depfiles with every generator")
endif()
cmake_policy(VERSION 3.21...3.31)

function(_hlspv_import_targets)
    get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
    add_executable(hlspv::command IMPORTED)
    set_target_properties(hlspv::command PROPERTIES IMPORTED_LOCATION "${root}/@BIN@/hlspv@EXE@")
    foreach(name hlspv dxcompiler)
        add_library(hlspv::${name} SHARED IMPORTED)
        set_target_properties(hlspv::${name} PROPERTIES IMPORTED_LOCATION "${root}/@SHARED@")
        if(EXISTS "${root}/@LIB@/${name}.lib")
            set_target_properties(hlspv::${name} PROPERTIES IMPORTED_IMPLIB "${root}/@LIB@/${name}.lib")
        endif()
    endforeach()
    target_include_directories(hlspv::hlspv INTERFACE "${root}/@INCLUDE@")
endfunction()

if(NOT TARGET hlspv::command)
    _hlspv_import_targets()
endif()

# Compiles shaders before a target is built, and again when they or their headers change.
#
# hlspv_add_shaders(TARGET PROFILE profile SOURCES file... [ENTRY name] [DEFINES macro...] [INCLUDE_DIRECTORIES folder...]
#                   [FLAGS flag...] [OUTPUT_DIRECTORY folder] [SUFFIX ending] [OUTPUTS variable])
function(hlspv_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROFILE;ENTRY;OUTPUT_DIRECTORY;SUFFIX;OUTPUTS"
                          "SOURCES;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "hlspv_add_shaders does not know ${arg_UNPARSED_ARGUMENTS}")
    elseif(NOT DEFINED arg_PROFILE OR NOT DEFINED arg_SOURCES)
        message(FATAL_ERROR "hlspv_add_shaders needs PROFILE and SOURCES")
    endif()
    set(command "$<TARGET_FILE:hlspv::command>")
    if(HLSPV_COMMAND)
        set(command "${HLSPV_COMMAND}")
    endif()

    set(flags -spirv -T "${arg_PROFILE}" --diagnostics-format dxc)
    set(suffix .spv)
    if(DEFINED arg_ENTRY)
        list(APPEND flags -E "${arg_ENTRY}")
        set(suffix ".${arg_ENTRY}.spv")
    endif()
    if(DEFINED arg_SUFFIX)
        set(suffix "${arg_SUFFIX}")
    endif()
    foreach(define IN LISTS arg_DEFINES)
        list(APPEND flags -D "${define}")
    endforeach()
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder)
        list(APPEND flags -I "${folder}")
    endforeach()
    cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR "${arg_OUTPUT_DIRECTORY}" OUTPUT_VARIABLE directory)

    set(outputs)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
        if(name STREQUAL "" OR name MATCHES "^\\.\\./")
            cmake_path(GET source FILENAME name)
        endif()
        cmake_path(REMOVE_EXTENSION name LAST_ONLY)
        cmake_path(SET output NORMALIZE "${directory}/${name}${suffix}")
        cmake_path(GET output PARENT_PATH folder)
        add_custom_command(OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND "${command}" ${flags} ${arg_FLAGS} -Fo "${output}" -MF "${output}.d" -- "${source}"
            DEPENDS "${source}" "${command}"
            DEPFILE "${output}.d"
            COMMENT "Compiling ${name}${suffix}"
            VERBATIM)
        list(APPEND outputs "${output}")
    endforeach()

    # Rules serve only the targets of their own directory, which the one that was named need not be.
    string(MD5 digest "${outputs}")
    string(SUBSTRING ${digest} 0 8 digest)
    add_custom_target(${target}_shaders_${digest} DEPENDS ${outputs})
    add_dependencies(${target} ${target}_shaders_${digest})
    if(DEFINED arg_OUTPUTS)
        set(${arg_OUTPUTS} "${outputs}" PARENT_SCOPE)
    endif()
endfunction()
