"""A visitor without a browser. It speaks Streamlit's protocol, so that many can run at once."""

import re
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Common_pb2 import FileURLsRequest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


def visit(url: str, content: bytes) -> str:
    """Open the self-check and upload a photo. Return the similarity shown, or why there is none."""
    with (
        requests.Session() as http,
        connect(f"ws{url[4:]}/_stcore/stream", max_size=None, proxy=None) as socket,
    ):

        def exchange(message: BackMsg, until: str) -> list[Any]:
            socket.send(message.SerializeToString())
            replies = [ForwardMsg.FromString(socket.recv(120, decode=False))]
            while replies[-1].WhichOneof("type") != until:
                replies.append(ForwardMsg.FromString(socket.recv(120, decode=False)))
            return replies

        page = exchange(BackMsg(rerun_script=ClientState()), "script_finished")
        session = next(filter(None, (m.new_session.initialize.session_id for m in page)))
        widget = next(filter(None, (m.delta.new_element.file_uploader.id for m in page)))
        ask = BackMsg(
            file_urls_request=FileURLsRequest(request_id="1", file_names=["a"], session_id=session)
        )
        urls = exchange(ask, "file_urls_response")[-1].file_urls_response.file_urls[0]

        http.get(f"{url}/_stcore/health")
        token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
        if not (sent := http.put(url + urls.upload_url, files={"a": content}, headers=token)).ok:
            return f"turned away ({sent.status_code})"
        rerun = BackMsg()
        state = rerun.rerun_script.widget_states.widgets.add(id=widget)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="a", file_id=urls.file_id, file_urls=urls
        )
        html = "".join(m.delta.new_element.html.body for m in exchange(rerun, "script_finished"))
    shown = re.search(r'data-slot="rosacea">([^<]+)|data-outcome="(unusable)|(no room)', html)
    return shown[shown.lastindex or 0] if shown else "nothing"
