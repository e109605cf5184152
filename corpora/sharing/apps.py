from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "corpora.sharing"

    def ready(self) -> None:
        from corpora.pages.hooks import SETTINGS_SECTIONS

        SETTINGS_SECTIONS.append("corpora.sharing.pages:settings_section")
