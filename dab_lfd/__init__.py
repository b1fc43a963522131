"""Learn a forceful task, and the words for its manners, from demonstrations."""

import pkgutil

# In a checkout, the generated msg, srv and action packages lie in another folder of this name.
__path__ = pkgutil.extend_path(__path__, __name__)
