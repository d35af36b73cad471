cmake_minimum_required(VERSION 3.25)
project(portrait CXX)

if(RAMPTOON_GIT)
  include(FetchContent)
  FetchContent_Declare(ramptoon GIT_REPOSITORY ${RAMPTOON_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(ramptoon)
else()
  find_package(ramptoon 1 REQUIRED)
endif()

add_executable(portrait portrait.cpp)
target_link_libraries(portrait PRIVATE ramptoon::ramptoon)
