# One image for every service. Build it from the repository's root.
FROM python:3.15-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++ make
# Where PyTorch's CPU build is. Without it, the image gets the CUDA one, of 3 GB.
ARG TORCH_INDEX=""
WORKDIR /opt/parejas
COPY LICENSE Makefile README.md constraints.txt pyproject.toml ./
COPY src src
RUN make install TORCH_INDEX="$TORCH_INDEX"

FROM python:3.15-slim
# A new volume takes the owner of its folder in the image.
RUN useradd --create-home --uid 10001 parejas \
    && install -d -o parejas -g parejas /runs /cache /keys
COPY --from=build /opt/parejas /opt/parejas
ENV PATH=/opt/parejas/.venv/bin:$PATH \
    DO_NOT_TRACK=1 \
    PAREJAS_CACHE=/cache/parejas \
    HF_HOME=/cache/huggingface
USER 10001
WORKDIR /home/parejas
CMD ["parejas", "--help"]
