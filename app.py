"""Lagscope's dashboard. Start it with `python3 run.py`, `streamlit run app.py` or `lagscope`."""

import streamlit as st
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from components import server, startup

# Lazy, so that the server answers while the libraries are still loading.
lazy from components import frame
lazy from components.model import live


def main() -> None:
    frame.show()


async def follow_sliders(socket: WebSocket) -> None:
    await live.serve(socket)


routes = [*server.routes(), WebSocketRoute(f"/{{prefix:path}}{server.LIVE_PATH}", follow_sliders)]
# With a callable, Streamlit does not mistake pages/ for a menu of its own on a cold deep link.
app = st.App(main, routes=routes, middleware=server.middleware(), lifespan=startup.warming_up)
