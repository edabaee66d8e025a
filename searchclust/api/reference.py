"""The OpenAPI document, and its page: Swagger UI as django-ninja ships it, served from here."""

from typing import Any

from django.conf import settings
from ninja import NinjaAPI
from ninja.openapi.docs import Swagger
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation


class Reference(Swagger):
    template = "api/reference.html"

    def __init__(self) -> None:
        super().__init__({"validatorUrl": None, "defaultModelsExpandDepth": 0})


class DocumentedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **arguments: Any) -> OpenAPISchema:
        """Tokens are checked by middleware, for every address alike, so ninja cannot see them."""
        schema = super().get_openapi_schema(**arguments)
        if settings.ACCESS.mode == "login":
            schema["security"] = [{"token": []}]
            schema["components"]["securitySchemes"] = {
                "token": {"type": "http", "scheme": "bearer"}
            }
        return schema
