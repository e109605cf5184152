from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "corpora.sharing"

    def ready(self) -> None:
        from corpora.web.pages.hooks import SETTINGS_SECTIONS

        SETTINGS_SECTIONS.append("corpora.web.pages.sharing:settings_section")
