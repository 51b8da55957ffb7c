# The allocator and its adapters.
