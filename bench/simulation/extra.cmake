# Only this group needs it.
set_target_properties(simulation_bench PROPERTIES EXCLUDE_FROM_ALL ON)
