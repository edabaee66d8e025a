"""Schemathesis, on a real server and worker, with the same requests at every run."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def document(site):
    return schemathesis.openapi.from_url(f"{site.url}/api/openapi.json")


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_no_generated_request_breaks_the_server_or_its_schema(document, mode):
    operations = [found.ok() for found in document.get_all_operations()]
    statuses = set()

    @settings(max_examples=250, derandomize=True, deadline=None, suppress_health_check=HealthCheck)
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for operation in operations]))
    def send(case):
        response = case.call(timeout=120)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()
    assert statuses >= ({200, 202, 404} if mode.is_positive else {400})


def test_a_real_search_is_as_the_schema_says(site, document):
    search = site.start_search("apple")
    assert site.finished(search)["clusters"]
    case = document["/api/searches/{id}"]["GET"].Case(path_parameters={"id": search})
    case.validate_response(case.call(), checks=CHECKS)
