from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path
from django.views.generic import RedirectView

from machina import urls as machina_urls

urlpatterns = [
    path("", RedirectView.as_view(url="/forum/")),
    path("forum/", include(machina_urls)),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
]
