# Only this group has a peer that needs PCG's headers, and it installs them before it builds.
set_target_properties(random_bench PROPERTIES EXCLUDE_FROM_ALL ON)
