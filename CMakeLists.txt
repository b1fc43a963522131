cmake_minimum_required(VERSION 3.20)
project(dab_lfd)

option(INSTALL_PYTHON_CODE "Off where pip has installed the Python code already" ON)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)

set(message_packages builtin_interfaces geometry_msgs std_msgs trajectory_msgs)
foreach(package IN LISTS message_packages)
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

install(DIRECTORY config launch urdf DESTINATION share/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/dab-lfd DESTINATION lib/${PROJECT_NAME})

if(INSTALL_PYTHON_CODE)
  # rosidl has claimed the Python package of our name, and Jazzy allows no second
  # ament_python_install_package, so our modules are installed beside the generated ones.
  set(python_package ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/dab_lfd
    dab_lfd/*.py dab_lfd/*.html)
  list(REMOVE_ITEM modules __init__.py)
  foreach(module IN LISTS modules)
    get_filename_component(folder ${module} DIRECTORY)
    install(FILES dab_lfd/${module} DESTINATION ${python_package}/${folder})
  endforeach()
  install(DIRECTORY config urdf DESTINATION ${python_package}/share)
  install(PROGRAMS scripts/dab-lfd DESTINATION bin)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
