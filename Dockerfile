FROM python:3.12-slim-bookworm AS build
RUN python -m venv /opt/collex
WORKDIR /source
# "cuda" makes an image for workers with an NVIDIA GPU.
ARG COLLEX_TORCH=cpu
COPY scripts/install-torch scripts/
RUN scripts/install-torch /opt/collex/bin/python
COPY . .
RUN /opt/collex/bin/pip install --no-cache-dir .

FROM python:3.12-slim-bookworm
COPY --from=build /opt/collex /opt/collex
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 1000 collex \
    && install --directory --owner=collex --group=collex --mode=700 /data /data/cache /data/models
USER collex
WORKDIR /data
ENV PATH=/opt/collex/bin:$PATH COLLEX_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["collex", "serve", "--host", "0.0.0.0", "--workers", "0"]
