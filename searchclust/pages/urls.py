from django.urls import path
from django.views.generic import TemplateView

from searchclust.pages import preferences

app_name = "pages"
urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    path("preferences", preferences.preferences, name="preferences"),
    path("opensearch.xml", preferences.opensearch, name="opensearch"),
]
