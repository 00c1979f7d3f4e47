load_from:
  - python_module:
      module_name: veracity_assets.definitions
      location_name: veracity
