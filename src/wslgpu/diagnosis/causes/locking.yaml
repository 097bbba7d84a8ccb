# What keeps an env's definition from becoming a lock.
unsolvable:
  title: The env's packages cannot be installed together
  fix: Loosen or remove the pins that are named, then run `wslgpu lock`.
