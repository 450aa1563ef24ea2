"""Every photo of a data set, in any split."""

from rosacea.app.lab.views import photos, session

photos.browse(*session.require_data(), session.chosen_run())
