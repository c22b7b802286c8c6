"""Programs that use nothing but the public API. They ship as `tilegame.examples`."""
