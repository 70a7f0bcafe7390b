"""The parts that pages are made of: the workspace, controls, charts and figures."""
