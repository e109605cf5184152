"""Reading pages that the test client fetched."""

from unittest import mock

from django.template.backends.jinja2 import Template
from lxml import html


def found(response, xpath):
    return html.document_fromstring(response.text).xpath(xpath)


def get_with_context(client, address):
    """Fills in `response.context`, which Django does only for its own engine."""
    with mock.patch.object(Template, "render", autospec=True, side_effect=Template.render) as render:
        response = client.get(address)
    response.context = render.call_args_list[0].args[1]
    return response
