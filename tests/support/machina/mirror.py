"""Make machina's database hold what the test forum's model holds, through machina's own models."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction

from machina.apps.forum.models import Forum
from machina.apps.forum_conversation.models import Post, Topic
from machina.apps.forum_member.models import ForumProfile
from machina.apps.forum_permission.models import ForumPermission, UserForumPermission
from tests.support.forum import words


class Mirror:
    def __init__(self):
        # Machina insists on choosing its own keys; these map the model's ids to them.
        self.users, self.boards, self.topics, self.posts = {}, {}, {}, {}

    @transaction.atomic
    def update(self, members, boards, members_board, password):
        for member in members:
            if member.id not in self.users:
                self.add_member(member, password)
        for board in boards:
            if board.id not in self.boards:
                self.add_board(board, public=board is not members_board)
        kept = [self.write_thread(thread) for board in boards for thread in board.threads]
        Topic.objects.exclude(id__in=kept).delete()
        for board in Forum.objects.all():
            board.update_trackers()

    def add_member(self, member, password):
        user = User.objects.create(
            username=member.name, password=make_password(password), date_joined=member.joined
        )
        ForumProfile.objects.create(user=user, signature=member.signature)
        self.users[member.id] = user.id

    def add_board(self, board, public):
        row = Forum.objects.create(
            name=board.name,
            type=Forum.FORUM_CAT if board.category else Forum.FORUM_POST,
            parent=board.parent and Forum.objects.get(id=self.boards[board.parent.id]),
        )
        self.boards[board.id] = row.id
        for codename in ("can_see_forum", "can_read_forum"):
            grant = {"permission": ForumPermission.objects.get(codename=codename), "forum": row}
            UserForumPermission.objects.create(**grant, authenticated_user=True)
            UserForumPermission.objects.create(**grant, anonymous_user=True, has_perm=public)

    def write_thread(self, thread):
        opening = thread.posts[0]
        topic = Topic.objects.filter(id=self.topics.get(thread.id)).first() or Topic(status=0)
        topic.forum_id, topic.subject = self.boards[thread.board.id], thread.title
        topic.type = Topic.TOPIC_STICKY if thread.pinned else Topic.TOPIC_POST
        topic.poster_id = self.users.get(opening.author.id)
        topic.save()
        self.topics[thread.id], topic.created = topic.id, opening.at
        stored = dict(topic.posts.values_list("id", "updates_count"))
        for post in thread.posts:
            if stored.pop(self.posts.get(post.id), None) != post.edits:
                self.write_post(topic, post)
        Post.objects.filter(id__in=stored).delete()
        Post.objects.filter(id=self.posts[opening.id]).update(subject=thread.title)
        topic.update_trackers()
        return topic.id

    def write_post(self, topic, post):
        row = Post.objects.filter(id=self.posts.get(post.id)).first() or Post()
        row.topic, row.updates_count = topic, post.edits
        row.subject = ("" if post is post.thread.posts[0] else "Re: ") + post.thread.title
        row.poster_id = self.users.get(post.author.id)
        row.username = None if row.poster_id else post.name
        quote = f"> {post.quote}\n\n" if post.quoted else ""
        row.content = quote + (post.text or f"![](/uploads/{words.mark(post.id)}.png)")
        row.save()
        self.posts[post.id] = row.id
        # Saving stamps the present time.
        Post.objects.filter(id=row.id).update(created=post.at, updated=post.edited_at or post.at)
