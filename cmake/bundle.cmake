# Run while a package is being filled, on Debian or Ubuntu. Folders are relative to the package's root.
cmake_policy(VERSION 3.25)

# Installs the licence of the Debian package that each file belongs to, and the name of its source package.
function(mapc_install_notices folder files)
  set(folder ${CMAKE_INSTALL_PREFIX}/${folder})
  foreach(file IN LISTS files)
    # dpkg may know a file of /usr/lib as one of /lib.
    file(REAL_PATH ${file} file)
    string(REGEX REPLACE "^/usr" "" file ${file})
    execute_process(COMMAND dpkg-query --search *${file} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^([^: ]+)(:[^: ]+)?" owner "${owner}")
    set(package ${CMAKE_MATCH_1})
    execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package} \${source:Version}" ${owner}
                    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
    file(READ /usr/share/doc/${package}/copyright notice)
    file(WRITE $ENV{DESTDIR}${folder}/${package} "Built from Debian's source package ${source}.\n\n${notice}")

    # A notice only names the long licences.
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${notice}")
    foreach(licence IN LISTS licences)
      if(EXISTS ${licence})
        file(INSTALL ${licence} DESTINATION ${folder}/common-licenses FOLLOW_SYMLINK_CHAIN)
      endif()
    endforeach()
  endforeach()
endfunction()

# Installs every shared library that the program needs, but for the C and C++ run-times, which each system has.
function(mapc_install_libraries program folder notices)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/${folder} FOLLOW_SYMLINK_CHAIN)
  mapc_install_notices(${notices} "${libraries}")
endfunction()
