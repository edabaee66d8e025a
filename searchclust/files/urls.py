from django.urls import path

from searchclust.files import exporting, uploading

app_name = "files"
urlpatterns = [
    path("upload", uploading.upload, name="upload"),
    path("upload/<slug:upload_id>", uploading.preview, name="preview"),
    path("s/<slug:search_id>/export/<slug:format_name>", exporting.export, name="export"),
]
