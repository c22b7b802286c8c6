"""The game as a Gymnasium environment: `gymnasium.make("ai.env:tilegame/TenTen-v0")`."""

import gymnasium

ENV_ID = "tilegame/TenTen-v0"

# With no wrappers, `action_masks()` is a method of what `gymnasium.make` returns.
gymnasium.register(
    ENV_ID,
    entry_point="ai.env.gymnasium_env:TenTenEnv",
    vector_entry_point="ai.env.gymnasium_env:TenTenVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
