import argparse

from django.conf import settings

from mib.site import add_data_dir_argument, open_site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_dir_argument(parser)


def run(args: argparse.Namespace) -> int:
    open_site(args.data_dir)
    from tracker.services.sample_games import create_sample_games
    from tracker.web.access import link_to

    under_way, finished = create_sample_games()
    paths = [
        link_to(under_way, can_play=True),
        link_to(under_way, can_play=False),
        link_to(finished, can_play=True),
    ]
    for path in paths:
        print((settings.MIB_URL or "http://127.0.0.1:8000") + path)
    return 0
